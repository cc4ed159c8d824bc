"""The experiments, in the order of Webber and Pickens's section 4 and then ours.

4.1 `self_and_cross`, 4.2 `choice_of_stand_in`, 4.3 `simulation`, 4.4 `effort`; `curves`, `rechecking`, `variant`.
`topic_run` trains for all of them on one topic, and `report.building` gathers their findings across topics.
"""
