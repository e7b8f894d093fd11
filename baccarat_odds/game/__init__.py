"""The game itself: cards, the shoe, the rules, and how people write them down."""
