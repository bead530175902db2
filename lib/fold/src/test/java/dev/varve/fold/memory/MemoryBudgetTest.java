package dev.varve.fold.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class MemoryBudgetTest {
    private final List<List<Long>> parts = new ArrayList<>();

    @Test
    void worksOnAsManyItemsAsFitAndOnALargeOneAlone() {
        List<Long> sizes = LongStream.range(0, 30)
                .map(n -> n == 17 ? MemoryBudget.PART_BYTES + 1 : n)
                .boxed()
                .toList();

        work(sizes);

        assertThat(parts.stream().flatMap(List::stream)).isEqualTo(sizes);
        assertThat(parts).contains(List.of(MemoryBudget.PART_BYTES + 1)).hasSizeLessThan(15);
    }

    @Test
    void namesAnItemThatNeverFitsAndLeavesTheMemoryToTheNext() {
        assertThatThrownBy(() -> work(List.of(1L, Long.MAX_VALUE / 2)))
                .isInstanceOf(MemoryBudget.Exceeded.class)
                .hasMessageContainingAll("the key " + Long.MAX_VALUE / 2, "larger heap");

        work(List.of(MemoryBudget.PART_BYTES + 1));
        work(List.of(MemoryBudget.PART_BYTES + 1));
        assertThat(parts).hasSize(3);
    }

    private void work(List<Long> sizes) {
        MemoryBudget.inParts(sizes, size -> "the key " + size, (some, budget) -> {
            some.forEach(budget::spend);
            parts.add(some);
        });
    }
}
