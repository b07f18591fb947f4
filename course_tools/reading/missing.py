"""What programs and people write where there is no value, in `str.casefold` form."""

MISSING_WORDS = frozenset(
    r"""na n/a n.a. <na> nan -nan nat null (null) \n none missing . .. - -- – — ?
    #n/a #na #div/0! #value! #ref! #name? #num! #null! #spill! #calc! #error!""".split()  # noqa: SIM905
)
