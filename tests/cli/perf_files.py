"""Writes perf.data as perf_event_open(2) and perf's documentation lay it out."""
import struct

IP, TID, TIME, CALLCHAIN, PERIOD, REGISTERS, STACK = 1, 2, 4, 32, 256, 1 << 12, 1 << 13
IDENTIFIER = 1 << 16
KERNEL, USER = 1, 2
IN_KERNEL, IN_USER = 2**64 - 128, 2**64 - 512


def words(*numbers):
    return struct.pack(f"<{len(numbers)}Q", *numbers)


def padded(text):
    return str(text).encode() + bytes(8 - len(str(text).encode()) % 8)


def record(kind, body, mode=USER):
    return struct.pack("<IHH", kind, mode, 8 + len(body)) + body


def side_record(kind, body, time, pid, mode=USER):
    return record(kind, body + struct.pack("<IIQ", pid, pid, time), mode)


def mapping(time, pid, start, size, path, offset=0):
    body = struct.pack("<II3Q24xII", pid, pid, start, size, offset, 5, 2) + padded(path)
    return side_record(10, body, time, pid)


def kernel_mapping(start, size, build_id):
    body = struct.pack("<II3QB3x20sII", 2**32 - 1, 0, start, size, start, 20, build_id, 0, 0)
    return side_record(10, body + padded("[kernel.kallsyms]_text"), 0, 0, KERNEL | 1 << 14)


def fork(time, pid, parent):
    return side_record(7, struct.pack("<4IQ", pid, parent, pid, parent, time), time, pid)


def lost(time, count):
    return side_record(2, words(0, count), time, 1)


def sample(time, pid, *chain, context=IN_USER, registers=None, stack=None):
    """With a copy of the stack, the chain holds only the sampled address."""
    body = struct.pack("<QIIQQ", chain[0], pid, pid, time, 1000)
    body += words(0) if stack is not None else words(len(chain) + 1, context, *chain)
    body += words(2, *registers) if registers else b""
    body += words(len(stack)) + stack + words(len(stack)) if stack else b""
    return record(9, body, KERNEL if context == IN_KERNEL else USER)


def stream(events, samples):
    """As `-o -` writes it. Events are (software event, frequency), with their place + 1 as id.
    Samples are (id, address), and state no period."""
    settings = (struct.pack("<II5Q80x", 1, 128, config, frequency, IDENTIFIER | IP, 0, 1 << 10)
                for config, frequency in events)
    return (b"PERFILE2" + words(16)
            + b"".join(record(64, each + words(id)) for id, each in enumerate(settings, 1))
            + b"".join(record(9, words(*each)) for each in samples))


def perf_data(*records, fields=0, register_mask=0, machine="x86_64"):
    """A file with one event, cpu-clock, and of all descriptions only the machine's."""
    settings = struct.pack("<II5Q32xQ40x", 1, 128, 0, 1000,
                           IP | TID | TIME | CALLCHAIN | PERIOD | fields, 0, 1 << 18, register_mask)
    data, start = b"".join(records), 104 + 144
    name = struct.pack("<I", len(padded(machine))) + padded(machine)
    return (b"PERFILE2" + words(104, 144, 104, 144, start, len(data), 0, 0, 1 << 6, 0, 0, 0)
            + settings + words(0, 0) + data + words(start + len(data) + 16, len(name)) + name)
