package io.lading.internal.load.plan;

import io.lading.Message;
import java.util.ArrayList;
import java.util.List;

/**
 * The sentences that the planner and the strategies add as they decide.
 *
 * @param reasons why the load runs this way
 * @param cautions what is slower or less safe than usual
 */
public record PlanExplanation(List<Message> reasons, List<Message> cautions) {
    static PlanExplanation empty() {
        return new PlanExplanation(new ArrayList<>(), new ArrayList<>());
    }

    /** Takes the pieces of a {@link Message}. */
    public void reason(Object... pieces) {
        reasons.add(Message.of(pieces));
    }

    /** Takes the pieces of a {@link Message}. */
    public void caution(Object... pieces) {
        cautions.add(Message.of(pieces));
    }
}
