package dev.varve.mapping.join;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JoinEqualityTest {
    @ParameterizedTest
    @CsvSource({"10.0, 10", "007.0, 007", "10.00, 10.00", "-10.0, -10.0", "v1.0, v1.0", ".0, .0", "'no ', 'no '"})
    void onlyFilesDropThePointZeroOfAWholeNumber(String value, String keyInFiles) {
        assertThat(JoinEquality.FILE_CELLS.key(value)).isEqualTo(keyInFiles);
        assertThat(JoinEquality.EXACT.key(value)).isEqualTo(value);
    }

    /** Stored links are digests of these very keys. */
    @Test
    void aCollationComparesWeights() {
        String[] weights = new String[JoinEquality.CHARACTERS];
        weights['n'] = weights['N'] = "004E";
        weights['o'] = weights['ö'] = "004F";
        weights['\u00AD'] = "";
        weights[JoinEquality.SUPPLEMENTARY] = "FFFD";
        JoinEquality padding = new JoinEquality(weights, true);

        assertThat(padding.key("no")).isEqualTo(padding.key("N\u00ADö  ")).isEqualTo("004E004F");
        assertThat(padding.key("😀")).isEqualTo(padding.key("🙁"));
        assertThat(new JoinEquality(weights, false).key("no ")).isEqualTo("004E004F<32>");
        assertThat(new JoinEquality(null, true).key(" No ")).isEqualTo(" No");
    }
}
