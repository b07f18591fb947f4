from course_tools.publishing.ledger.records import open_ledger


def releases(path=None):
    with open_ledger(path) as ledger:
        return ledger.releases()
