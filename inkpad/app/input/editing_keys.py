"""The keys and clipboard commands of a text."""

import pygame

from inkpad.text.buffer import TextBuffer

PAGE_LINES = 10


def copy(buffer: TextBuffer) -> None:
    if buffer.selected:
        pygame.scrap.put_text(buffer.selected)


def cut(buffer: TextBuffer) -> None:
    if buffer.selected:
        copy(buffer)
        buffer.erase(-1)


def paste(buffer: TextBuffer) -> None:
    if text := pygame.scrap.get_text():
        buffer.insert(text)


def edit(buffer: TextBuffer, key: int, modifiers: int, clipboard: bool) -> None:
    shift = bool(modifiers & pygame.KMOD_SHIFT)
    # Windows reports AltGr as Ctrl and Alt, and it types letters.
    command = bool(modifiers & (pygame.KMOD_CTRL | pygame.KMOD_GUI)) and not modifiers & pygame.KMOD_ALT
    step = -1 if key in (pygame.K_LEFT, pygame.K_UP, pygame.K_PAGEUP, pygame.K_HOME, pygame.K_BACKSPACE) else 1
    match key:
        case pygame.K_LEFT | pygame.K_RIGHT:
            buffer.move(step, word=command, select=shift)
        case pygame.K_UP | pygame.K_DOWN:
            buffer.move_line(step, select=shift)
        case pygame.K_PAGEUP | pygame.K_PAGEDOWN:
            buffer.move_line(step * PAGE_LINES, select=shift)
        case pygame.K_HOME | pygame.K_END if command:
            buffer.place(len(buffer.text) * (step > 0), select=shift)
        case pygame.K_HOME | pygame.K_END:
            buffer.move_to_edge(step, select=shift)
        case pygame.K_BACKSPACE | pygame.K_DELETE:
            buffer.erase(step, word=command)
        case pygame.K_a if command:
            buffer.select_all()
        case pygame.K_z if command and not shift:
            buffer.undo()
        case pygame.K_z | pygame.K_y if command:
            buffer.redo()
        case pygame.K_c | pygame.K_x | pygame.K_v if command and clipboard:
            {pygame.K_c: copy, pygame.K_x: cut, pygame.K_v: paste}[key](buffer)
