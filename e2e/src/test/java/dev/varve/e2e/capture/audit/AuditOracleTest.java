package dev.varve.e2e.capture.audit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.e2e.capture.audit.AuditOracle.Commit;
import dev.varve.e2e.capture.audit.AuditOracle.State;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A letter is a row's value and a dash its delete. */
class AuditOracleTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
            ab, cd,  abcd, true
            ab, cd,  bcd,  true
            ab, cd,  cd,   true
            ab, cd,  d,    false
            ab, cd,  acd,  false
            ab, cd,  bc,   false
            ab, cd,  cbcd, false
            a,  aab, ab,   true
            a,  aab, aab,  false
            a,  -b,  a-b,  true
            a,  -b,  ab,   false
            a,  '',  '',   false
            '', '',  a,    false
            """)
    void acceptsOnlyAHistoryWithEveryCapturedCommit(String before, String captured, String stored, boolean accepted) {
        String all = before + captured;
        List<Commit> commits = IntStream.range(0, all.length())
                .mapToObj(at -> new Commit(at, at >= before.length(), state(all.charAt(at))))
                .toList();

        assertThat(AuditOracle.isHistoryOf(
                        commits, stored.chars().mapToObj(AuditOracleTest::state).toList(), Optional.empty()))
                .isEqualTo(accepted);
    }

    private static State state(int letter) {
        return letter == '-' ? new State(true, Map.of()) : new State(false, Map.of("c", Character.toString(letter)));
    }
}
