"""Learning console output: its words for the sides and faces, and what each sentence is for."""
