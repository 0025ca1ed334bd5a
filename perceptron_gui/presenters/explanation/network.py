"""A network's update: the batch, its loss, and the weight that changed most."""

import numpy as np

from perceptron_gui.experiment.run import Snapshot
from perceptron_gui.formatting import format_number, format_subscript, format_vector
from perceptron_gui.i18n import _, ngettext
from perceptron_gui.presenters.explanation.equations import (
    Section,
    format_sum,
    make_assignment,
    make_equality,
)


@np.errstate(all="ignore")
def explain_batch_update(snapshot: Snapshot) -> list[Section]:
    replay, batch = snapshot.run.network_replay, snapshot.batch
    after = replay.get_state(snapshot.update)[0]
    if not snapshot.previous:
        caption = _("Layers of {sizes}, with {count:,} small random weights")
        sizes = " → ".join(map(str, replay.layer_sizes))
        return [Section(caption.format(sizes=sizes, count=len(after)))]
    before = replay.get_state(snapshot.update - 1)[0]
    index = int(np.abs(after - before).argmax())
    old, new = float(before[index]), float(after[index])
    old_loss = replay.compute_loss(
        snapshot.previous.model.decision_function(replay.x[batch]), batch
    )
    is_adam = replay.network.optimizer == "adam"
    batch_caption = ngettext(
        "A batch of {count:,} sample", "A batch of {count:,} samples", len(batch)
    )
    weight_caption = _("Of {count:,} weights, the one that changes most, at η = {rate}").format(
        count=len(after), rate=format_number(replay.get_update_rate(snapshot.update))
    )
    numbers = format_vector(snapshot.problem.train.numbers[batch[:7]].tolist())
    losses = (
        make_equality(f"L{format_subscript(snapshot.update - 1)}", format_number(old_loss)),
        make_equality(f"L{format_subscript(snapshot.update)}", format_number(snapshot.batch_loss)),
    )
    formula = "wⱼ − η m/√v" if is_adam else "wⱼ − η ∂L/∂wⱼ"
    step = (
        make_equality("∂L/∂wⱼ", format_number(replay.compute_gradient(snapshot.update)[index])),
        make_assignment(
            "wⱼ", formula, format_sum([(old, ""), (new - old, "")]), format_number(new)
        ),
    )
    sections = [
        Section(batch_caption.format(count=len(batch)), (make_equality("i", numbers),)),
        Section(_("The cross-entropy loss on this batch, before and after"), losses),
        Section(weight_caption, step),
    ]
    if is_adam:
        caption = _("Adam’s m and v are moving averages of the gradient and of its square")
        sections.append(Section(caption))
    return sections
