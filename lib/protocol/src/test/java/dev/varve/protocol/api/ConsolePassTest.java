package dev.varve.protocol.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.junit.jupiter.api.Test;

class ConsolePassTest {
    private static final Instant NOW = Instant.parse("2026-10-28T08:00:00Z");

    private final String pass = ConsolePass.LINK.issue("token", NOW);

    @Test
    void holdsUntilItsEnd() {
        assertThat(ConsolePass.LINK.holds(
                        pass, "token", NOW.plus(ConsolePass.LINK.life()).minusSeconds(1)))
                .isTrue();
        assertThat(ConsolePass.LINK.holds(pass, "token", NOW.plus(ConsolePass.LINK.life())))
                .isFalse();
    }

    @Test
    void servesOneTokenAndOnePurposeAndCannotBeProlonged() {
        assertThat(ConsolePass.LINK.holds(pass, "other", NOW)).isFalse();
        assertThat(ConsolePass.SESSION.holds(pass, "token", NOW)).isFalse();
        assertThat(ConsolePass.LINK.holds("9" + pass, "token", NOW)).isFalse();
        assertThat(ConsolePass.LINK.holds("", "token", NOW)).isFalse();
    }
}
