# This tape is written by hand.
vfake tape 1 of board

board#1.open(number=0x0, out=out) -> VF_OK, out = &pin#7   # Numbers may have gaps.
    board#1.write( at = 0, bytes = "\x61", size = 1 ) -> 0
    board#1.write( at = 1, bytes = "b", size = 1 ) -> 0
pin#7.drive(is_high = 0) -> void
end
