"""What each kind of study shows to a person, in the structure that every output format draws."""
