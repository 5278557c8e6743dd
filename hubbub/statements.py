"""The ids of what a brief counts, other than events and key points, which have their own.

Every number in a brief belongs to a statement, and the `evidence` table lists its posts.
"""

EVERYTHING = "all"
# Each is followed by a group's name, which is empty where there are no groups.
GROUP, UNASSIGNED = "group:", "unassigned:"
# Followed by "sentiment=negative", or by a peak's first epoch second; then ":" and the group.
VIEW, HIGHLIGHT = "view:", "peak:"
