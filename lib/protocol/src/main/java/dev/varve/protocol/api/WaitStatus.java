package dev.varve.protocol.api;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.util.List;
import java.util.Map;

/**
 * How far a {@code varve wait} has come. It is over when nothing is pending.
 *
 * @param pending what is still being worked on
 * @param problems what can't be loaded until a user acts
 * @param rejected by slug, the number of rejects of each entity that has any
 * @param warnings about columns that an import reads and that no event has had
 */
public record WaitStatus(
        List<String> pending,
        List<String> problems,
        Map<String, Long> rejected,
        @JsonSetter(nulls = Nulls.AS_EMPTY) List<String> warnings,
        Horizon horizon) {}
