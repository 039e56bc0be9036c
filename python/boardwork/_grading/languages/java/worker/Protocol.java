package boardwork;

/**
 * The constants of src/grading/protocol.rs that this worker needs. A test checks that they match.
 */
final class Protocol {
  static final String[] PIECES = {"Bishop", "Knight", "Queen", "Rook", "Pawn", "King"};

  // Operations
  static final byte LOAD = 0;
  static final byte NEW_PIECE = 5;
  static final byte GET_ROW = 6;
  static final byte GET_COLUMN = 7;
  static final byte GET_COLOR = 8;
  static final byte CAN_MOVE = 9;
  static final byte CAN_KILL = 10;

  // Codes
  static final byte FALSE = 1;
  static final byte TRUE = 2;
  static final byte NOTHING = 3;
  static final byte TRUTHY = 5;
  static final byte BLACK = 9;
  static final byte WHITE = 10;
  static final byte OUT_OF_MEMORY = 13;
  static final byte NUMBER = 15;
  static final byte TEXT = 16;
  static final byte RAISED = 17;
}
