package dev.varve.loadservice;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.protocol.message.Staged;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class StagedBacklogTest {
    private final StagedBacklog backlog = new StagedBacklog();
    private final List<Long> acknowledged = new ArrayList<>();

    @Test
    void onlyTheHighestBatchWaitsBehindABlockedLoad() {
        assertThat(add(1)).isTrue();
        assertThat(backlog.begin(7)).isOne();

        assertThat(List.of(add(2), add(4), add(3))).containsExactly(true, false, false);
        backlog.sweep();
        assertThat(acknowledged).containsExactly(1L, 2L, 3L);

        backlog.end(7);
        assertThat(backlog.begin(7)).isEqualTo(4);
        backlog.end(7);
        assertThat(acknowledged).containsExactly(1L, 2L, 3L, 4L);
    }

    @Test
    void aMessageIsOverdueUntilItsCopyArrives() {
        add(1);
        assertThat(backlog.sweep()).isEmpty();
        assertThat(backlog.sweep()).containsExactly(new Staged(7, 1));

        add(1);
        assertThat(backlog.sweep()).isEmpty();
        assertThat(acknowledged).containsExactly(1L);
    }

    private boolean add(long batch) {
        return backlog.add(new Staged(7, batch), () -> acknowledged.add(batch));
    }
}
