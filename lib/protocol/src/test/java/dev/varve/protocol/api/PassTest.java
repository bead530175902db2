package dev.varve.protocol.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.junit.jupiter.api.Test;

class PassTest {
    private static final Instant NOW = Instant.parse("2026-10-28T08:00:00Z");

    private final String pass = Pass.LINK.issue("token", NOW);

    @Test
    void holdsUntilItsEnd() {
        assertThat(Pass.LINK.holds(pass, "token", NOW.plus(Pass.LINK.life()).minusSeconds(1)))
                .isTrue();
        assertThat(Pass.LINK.holds(pass, "token", NOW.plus(Pass.LINK.life()))).isFalse();
    }

    @Test
    void servesOneTokenAndOnePurposeAndCannotBeProlonged() {
        assertThat(Pass.LINK.holds(pass, "other", NOW)).isFalse();
        assertThat(Pass.SESSION.holds(pass, "token", NOW)).isFalse();
        assertThat(Pass.LINK.holds("9" + pass, "token", NOW)).isFalse();
        assertThat(Pass.LINK.holds("", "token", NOW)).isFalse();
    }
}
