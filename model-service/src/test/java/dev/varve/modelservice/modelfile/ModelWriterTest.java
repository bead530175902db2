package dev.varve.modelservice.modelfile;

import static dev.varve.modelservice.plan.Plans.model;
import static dev.varve.modelservice.plan.Plans.shop;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ModelWriterTest {
    @Test
    void writesEveryKeyAsItWasRead() {
        assertThat(ModelWriter.write(model(shop()))).isEqualTo(shop());
    }
}
