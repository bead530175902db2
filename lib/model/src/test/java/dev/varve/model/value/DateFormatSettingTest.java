package dev.varve.model.value;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import org.junit.jupiter.api.Test;

/** Which {@code date_format} patterns are valid, and how they read a text. */
class DateFormatSettingTest {
    @Test
    void readsWhatEachValidDirectiveWrites() {
        OffsetDateTime time = OffsetDateTime.parse("2026-10-28T14:30:05.25+02:00");
        for (String directive : (DateFormatSetting.DIRECTIVES + " %%").split(" ", -1)) {
            DateFormatSetting setting = new DateFormatSetting("%d/%m/%Y " + directive);
            DateTimeFormatter formatter = setting.formatter();

            assertThat(setting.isValid()).as(directive).isTrue();
            assertThat(LocalDate.parse(formatter.format(time), formatter)).isEqualTo(time.toLocalDate());
        }
    }

    @Test
    void needsAWholeDateOfKnownDirectives() {
        assertThat(new String[] {"%m/%Y", "%d/%m", "%d/%m/%Y %Z", "%d/%m/%Y %"})
                .noneMatch(pattern -> new DateFormatSetting(pattern).isValid());
    }
}
