"""Fire flow: what each hydrant can give."""
