"""What a user may write for each command, with each option declared once.

A command's options are the fields of one dataclass, which has their names, defaults and help. The
Python function's signature and docstring, and the command line's flags, are all made from it.

The values are still as the user gave them, so a number may be text such as "2^20". Each command
parses them once into a request, which holds checked values, and only that goes further.

`kinds` has the ways to declare an option, and `shared` the options that several commands take. The
commands are in `algorithms`, `data` and `claims`, by what they look at. This package imports no
numerical library, so that the command line's help is instant.
"""
