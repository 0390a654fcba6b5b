"""Read source by its syntax tree, and tell what each name in it is bound to."""
