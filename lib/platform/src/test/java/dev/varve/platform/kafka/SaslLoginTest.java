package dev.varve.platform.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.apache.kafka.common.config.SaslConfigs;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.common.security.JaasContext;
import org.apache.kafka.common.security.plain.PlainLoginModule;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SaslLoginTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "x\" debug=\"true",
                "x\"; org.example.Module required a=\"b",
                "ends with \\",
                "\\\" \\042 two\nlines\r",
                "${file:/etc/hostname:a} /* ü */ // ${user.home}"
            })
    void kafkaReadsAUserAndAPasswordAsTheTextThatTheyAre(String text) {
        String jaas = SaslLogin.entry("PLAIN", text, text);

        assertThat(JaasContext.loadClientContext(Map.of(SaslConfigs.SASL_JAAS_CONFIG, new Password(jaas)))
                        .configurationEntries())
                .singleElement()
                .satisfies(entry -> {
                    assertThat(entry.getLoginModuleName()).isEqualTo(PlainLoginModule.class.getName());
                    assertThat(entry.getOptions()).isEqualTo(Map.of("username", text, "password", text));
                });
    }
}
