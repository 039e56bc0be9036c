from FBoard import FBoard


def test_x_moves_diagonally():
    assert FBoard().move_x(1, 4) is True


def test_x_cannot_move_straight():
    assert FBoard().move_x(1, 3) is False


def test_the_game_goes_on():
    fb = FBoard()
    assert fb.get_game_state() == "UNFINISHED"
    assert fb.move_o(7, 0, 6, 1) is True
