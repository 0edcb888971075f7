"""The steps of `pretrained.build_arabizi`, and the tables that it starts from."""
