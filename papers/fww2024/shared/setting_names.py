"""A setting, which is an algorithm on a problem, in the paper's words."""

from neurodrift import Setting

# The options that get words of their own where they are not at their default.
_PHRASES = {
    "neurons": "{} neurons",
    "dimension": "dimension {}",
    "bias": "bias {}",
    "angle": "{} angle",
    "operator": "{} steps",
    "tolerance": "to a loss of {}",
}


def describe_setting(setting: Setting) -> str:
    """Return words such as "NA on online Half, rate 1/2, local steps"."""
    options = setting.to_dict()
    defaults = Setting().to_dict()
    problem = options["problem"].capitalize()
    if options["evaluation"] == "online":
        problem = f"online {problem}"

    phrases = [f"{options['algorithm'].upper()} on {problem}", f"rate {options['rate']}"]
    if options["evaluation"] == "rounds":
        phrases.append("in rounds")
    for option, phrase in _PHRASES.items():
        if options[option] != defaults[option]:
            phrases.append(phrase.format(options[option]))
    return ", ".join(phrases)
