"""What the class watches: the 3D picture, the graphs, the readouts and the text around them."""
