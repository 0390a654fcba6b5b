"""What runs beside the edited program, in its interpreter and its sandbox."""
