package dev.varve.mapping.reading;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.fold.memory.MemoryBudget;
import dev.varve.model.value.Times;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;

class KeySpansTest {
    private final KeySpans spans = new KeySpans(MemoryBudget.forPart(MemoryBudget.PART_BYTES));

    @Test
    void rowsThatAgreeAreOneAndAGapDeletes() {
        add("a", Times.BEGIN, 20, 5, "Oslo");
        add("b", 10, 30, 1, "Oslo");
        add("a", 40, Times.END, 5, "Oslo");

        assertThat(changes()).containsExactly("5 Oslo", "30 deleted", "40 Oslo");
        assertThat(spans.conflict()).isEmpty();
    }

    @Test
    void aRejectedRowNeitherChangesNorDeletes() {
        add("a", 10, 20, 1, "Oslo");
        add("a", 20, 30, 1, null);

        assertThat(changes()).containsExactly("10 Oslo", "30 deleted");
    }

    @Test
    void whileRowsDisagreeTheEarlierValuesStay() {
        add("a", 10, 30, 1, "Oslo");
        add("b", 20, Times.END, 1, "Rome");

        assertThat(changes()).containsExactly("10 Oslo", "30 Rome");
        assertThat(spans.conflict()).get().extracting(KeySpans.Conflict::from).isEqualTo(20L);
    }

    @Test
    void aKeyIsFirstObservedBeforeItsNextChange() {
        add("a", Times.BEGIN, 10, 50, "Oslo");
        add("a", 10, Times.END, 2, "Rome");

        assertThat(changes()).containsExactly("9 Oslo", "10 Rome");
    }

    private void add(String root, long from, long to, long firstObserved, String city) {
        byte[] values = city == null ? null : city.getBytes(StandardCharsets.UTF_8);
        spans.add(new KeySpan(new InputKey(0, root), from, to, firstObserved, values));
    }

    private List<String> changes() {
        return spans.changes().stream()
                .map(change -> change.time() + " "
                        + (change.values() == null ? "deleted" : new String(change.values(), StandardCharsets.UTF_8)))
                .toList();
    }
}
