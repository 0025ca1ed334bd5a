import threading
import weakref

from perceptron_gui.ui.state.tasks import Task


class ReferenceCycle:
    def __init__(self, freeing_threads):
        self.self_reference = self
        weakref.finalize(self, lambda: freeing_threads.add(threading.current_thread()))


def test_background_garbage_is_freed_on_the_ui_thread(launch):
    app, freeing_threads = launch("lihang"), set()
    Task(
        lambda _progress: all(ReferenceCycle(freeing_threads) for _ in range(20_000)), app.window
    ).start()
    app.wait_until_idle()
    app.wait_until(lambda: freeing_threads)
    assert freeing_threads == {threading.main_thread()}
