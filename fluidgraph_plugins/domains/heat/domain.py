"""What the agent is told of the heat domain."""

from fluidgraph_plugins.agent import DemoCase, Domain, Setting, Specialist


def _start(setting: Setting) -> Specialist:
    from fluidgraph_plugins.domains.heat.specialist import HeatSpecialist

    return HeatSpecialist(setting)


def _is_a_note(setting: Setting, text: str) -> bool:
    from fluidgraph_plugins.domains.heat.notes import read_note

    note = read_note(text)
    return bool(note.mentions or note.site.voltage or note.site.part)


DOMAIN = Domain(
    "heat",
    "From an inspection note on an overheated electrical joint to a grade, a repair material and a work order.",
    _start,
    cases=(
        DemoCase(
            "general",
            "10kV 西郊开闭所（室内）3号柜出线母排搭接面红外测温：环境温度 24℃，表面温度 51℃，负荷正常，可带电维护。",
        ),
        DemoCase(
            "critical",
            "沿海 1000kV 特高压变电站，T021 隔离开关触头铜铝过渡线夹发热，盐雾严重。"
            "环境温度 31℃，热点温度 124℃，且仍在上升。",
        ),
    ),
    recognises=_is_a_note,
)
