package dev.varve.importworker.capture.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.varve.model.Source;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SourceLoginTest {
    @ParameterizedTest
    @ValueSource(strings = {"db.example.com", "10.0.0.5", "[::1]"})
    void takesEachFormOfHostThatAModelMayHave(String host) {
        assertThat(login(host).host()).isEqualTo(host);
    }

    @ParameterizedTest
    @ValueSource(strings = {"db/x?socketFactory=a.B&", "(host=db,allowLoadLocalInfile=true)", "a,b", "[::1]/x?a=[b]"})
    void refusesAHostThatADriverWouldTakeSettingsFrom(String host) {
        assertThatThrownBy(login(host)::host).hasMessageContaining("is no host name");
    }

    private static SourceLogin login(String host) {
        return new SourceLogin(
                new Source.Database(
                        "shop", Source.Database.Engine.POSTGRES, host, 5432, "shop", "cdc", null, null, null),
                "",
                null);
    }
}
