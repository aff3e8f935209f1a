"""Signs that data are not what they seem. A diagnosis refuses or doubts, and changes nothing."""
