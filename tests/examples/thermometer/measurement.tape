vfake tape 1 of i2c
declare i2c.write(uint8_t device, uint8_t* bytes, size_t size) -> int
i2c#1.write(device = 72, bytes = "\x01\x80", size = 2) -> 0
declare i2c.read(uint8_t device, uint8_t* into, size_t size) -> int
i2c#1.read(device = 72, into = out[1], size = 1) -> 0, into = "\x80"; times 12
i2c#1.read(device = 72, into = out[1], size = 1) -> 0, into = "\x00"
i2c#1.write(device = 72, bytes = "\x00", size = 1) -> 0
i2c#1.read(device = 72, into = out[2], size = 2) -> 0, into = "\x15\x80"
end
