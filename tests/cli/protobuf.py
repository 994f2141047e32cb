"""Writes and reads pprof's messages by the field numbers of profile.proto."""


def varint(number):
    number %= 2**64
    return bytes([number]) if number < 128 else bytes([number % 128 + 128]) + varint(number // 128)


def field(number, value):
    """A list of numbers is packed."""
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    data = b"".join(map(varint, value)) if isinstance(value, list) else value
    return varint(number << 3 | 2) + varint(len(data)) + data


def message(*values):
    """The values are fields 1, 2 and so on."""
    return b"".join(field(number, value) for number, value in enumerate(values, 1) if value)


def take_varint(data):
    number = 0
    for size, byte in enumerate(data[:10], 1):
        number |= byte % 128 << 7 * (size - 1)
        if byte < 128:
            return number, data[size:]


def unpack(data):
    numbers = []
    while data:
        number, data = take_varint(data)
        numbers.append(number)
    return numbers


def parse(data):
    """{field: [each of its values]}"""
    fields = {}
    while data:
        key, data = take_varint(data)
        value, data = take_varint(data)
        if key % 8 == 2:
            value, data = data[:value], data[value:]
        fields.setdefault(key >> 3, []).append(value)
    return fields


class Profile:
    """Its fields in order. The strings come last, as Go writes them."""

    def __init__(self, *types):
        self.strings = [""]
        self.fields = [field(1, self.texts(*pair)) for pair in types]

    def text(self, text):
        if text not in self.strings:
            self.strings.append(text)
        return self.strings.index(text)

    def texts(self, *values):
        return message(*(self.text(each) if isinstance(each, str) else each for each in values))

    def add(self, number, value):
        self.fields.append(field(number, value))

    def sample(self, locations, values, **labels):
        pairs = [(key, value) if isinstance(value, str) else (key, 0, value)
                 for key, value in labels.items()]
        self.add(2, message(locations, values) + b"".join(field(3, self.texts(*p)) for p in pairs))

    def location(self, number, *lines, mapping=0, address=0):
        self.add(4, message(number, mapping, address)
                 + b"".join(field(4, message(*line)) for line in lines))

    def function(self, number, name, file="", start=0):
        self.add(5, self.texts(number, name, name, file, start))

    def parts(self):
        return self.fields + [field(6, text.encode()) for text in self.strings]

    def __bytes__(self):
        return b"".join(self.parts())
