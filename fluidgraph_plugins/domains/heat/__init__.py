"""The overheated-joint domain: from an inspection note to a grade, a repair material and a work order."""
