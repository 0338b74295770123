"""Writing a small rain record, and asking what it holds."""

# Uneven depths, which no running total could be.
DEPTHS = [0, 0.4, 1.2, 0.2, 0, 0.6]


def inspect(ombro, text, *settings, status=0, name="log.csv"):
    (ombro.folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    words = ["inspect", name, *(f"--set=rain.record_{setting}" for setting in settings)]
    return ombro(*words, status=2).stderr if status else ombro.json(*words)


def table(header, times, values=DEPTHS):
    return "\n".join([header, *(f"{t},{v}" for t, v in zip(times, values, strict=True))])


def minutes(form="2024-06-21 14:{:02}", step=5, count=6):
    return [form.format(step * row) for row in range(count)]
