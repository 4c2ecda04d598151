"""RenderMultiShot's routes from a trajectory to video."""
