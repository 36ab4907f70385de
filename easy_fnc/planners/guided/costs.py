"""What each kind of doubt adds to a plan's cost. One unit is what the model thinks e times less likely."""

# The model's own opinion. It judges the goal well, but would rather invent a value than look it up.
GOAL_OPINION_CAP = 7.0
VALUE_OPINION = 0.5
VALUE_OPINION_CAP = 2.5
GOING_ON_CAP = 2.0

# Choosing a function
SURELY_CHAT = 3.0
CHAT_NEGLECT_CAP = 3.0
GIVING_UP = 3.0  # after a call has failed
ASKING = 5.0
OMITTING = 2.0  # an optional argument that the model began, but has no good value for
ASKING_MORE = 0.5
UNMENTIONED_GOAL = 3.5
UNMENTIONED_ACTION = 1.0
UNCONFIRMED_ACTION = 2.0
UNMENTIONED_EXTRA = 3.0  # a further statement, or a call without arguments that feeds another
UNMENTIONED_STEP = 0.3
UNMENTIONED_EFFECT = 5.0  # anywhere but as the first goal
FORBIDDEN = 8.0  # the request says not to
RECURSION = 2.5
RECOMBINED = 1.0  # the same values as earlier statements, paired anew
IDLE_STATEMENT = 3.0  # it accounts for nothing more of the request
UNUSED_READ = 2.5  # the request says "it", and yet the call with effects takes no earlier result
SECOND_CHOICE = 1.5

# Feeding one call's result to another
NAMED_ALIKE = 0.2
RELATED = 0.7
ANY_TEXT = 1.2
UNRELATED = 2.0
UNRELATED_IDENTIFIER = 5.0
TYPE_UNDECLARED = 0.4  # as for every OpenAI tool, so it says little against a function
FIELDS_UNKNOWN = 1.5
TYPE_CHANGED = 1.5

# Writing a value
FROM_EARLIER = 0.5
DERIVED = 1.0
COMPOSED = 2.0
UNGROUNDED = 3.0
DOUBT = 2.5  # times the model's doubt, for a value that the request does not hold
INVENTED = 8.0
MISPLACED = 4.0  # a name where an identifier is wanted, a file's name for its text, or the words for a call
USED_TWICE = 2.0
UNSTATED_CHOICE = 1.5

# Leaving a part of the request out
NEGLECTED_VALUE = 3.0
NEGLECTED_NAME = 2.5
NEGLECTED_TOPIC = 3.0
NEGLECTED_EACH = 2.5
NEGLECTED_FIELD = 1.2
NEGLECTED_DESCRIPTION = 0.7
