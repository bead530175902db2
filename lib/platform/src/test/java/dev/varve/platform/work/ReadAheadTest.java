package dev.varve.platform.work;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterators;
import dev.varve.platform.concurrent.ReadAhead;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ReadAheadTest {
    @Test
    void givesTheItemsInOrderAndAFailureInItsTurn() {
        try (var ahead = new ReadAhead<>(Iterators.transform(List.of(4, 2, 0, 1).iterator(), n -> 4 / n))) {
            assertThat(List.of(ahead.next(), ahead.next())).containsExactly(1, 2);
            assertThatThrownBy(ahead::next).isInstanceOf(ArithmeticException.class);
        }
    }

    @Test
    void staysOnlyALittleAhead() {
        var taken = new AtomicInteger();
        try (var ahead = new ReadAhead<>(Stream.generate(taken::incrementAndGet).iterator())) {
            assertThat(ahead.next()).isEqualTo(1);
        }
        assertThat(taken).hasValueBetween(1, 3);
    }
}
