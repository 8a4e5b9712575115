"""The papers' definitions and learners that are not entries: what each is, and where to find it."""

ELSEWHERE = {
    "bciw.def-1": ("subadditive valuations", "`certify check FILE --class valuation --class subadditive`"),
    "bciw.def-2": ("XOS", "`certify check FILE --class xos`"),
    "bciw.def-3": ("unit-demand and OXS", "`certify check FILE --class unit-demand --class oxs`"),
    "bciw.def-4": ("PMAC learning", "`certify learn` and `certify hunt`, for the learners that take samples"),
    "bciw.def-5": (
        "gross substitutes, by demand",
        "`certify check FILE --class gross-substitutes`, whose `fails` gives prices",
    ),
    "bciw.def-6": ("learning by value queries", "`certify learn` with `singletons` or `ellipsoid`"),
    "fv.def-2.1": (
        "the classes",
        "`certify check FILE` with the class `monotone`, `submodular`, `subadditive` or `xos`",
    ),
    "fv.def-5.5": ("PAC learning in the 2-norm", "`certify learn` with `junta-submodular` or `junta-xos`"),
    "fv.def-5.6": (
        "agnostic learning",
        "`certify learn` with `low-degree`, `agnostic-submodular` or `agnostic-xos`",
    ),
} | {
    name: ("a learner", f"`certify learn {learner}` and `certify hunt {name}`")
    for name, learner in (
        ("fv.thm-1.1", "junta-submodular"),
        ("fv.thm-1.2", "junta-xos"),
        ("fv.thm-5.12", "agnostic-submodular"),
        ("fv.thm-5.13", "agnostic-xos"),
    )
}
