package dev.varve.modelservice.http;

import io.quarkus.smallrye.openapi.OpenApiFilter;
import java.util.List;
import java.util.Locale;
import org.eclipse.microprofile.openapi.OASFactory;
import org.eclipse.microprofile.openapi.OASFilter;
import org.eclipse.microprofile.openapi.models.OpenAPI;
import org.eclipse.microprofile.openapi.models.Operation;
import org.eclipse.microprofile.openapi.models.media.Schema;

/**
 * Adds to the OpenAPI document what the scanner can't see: the token, the form of errors, and that enums are in lower
 * case.
 */
@OpenApiFilter(stages = OpenApiFilter.RunStage.BUILD)
public class ApiDescription implements OASFilter {
    @Override
    public Schema filterSchema(Schema schema) {
        List<Object> values = schema.getEnumeration();
        if (values != null) {
            schema.setEnumeration(values.stream()
                    .<Object>map(value -> value.toString().toLowerCase(Locale.ROOT))
                    .toList());
        }
        return schema;
    }

    @Override
    public Operation filterOperation(Operation operation) {
        Schema problem = OASFactory.createSchema()
                .addType(Schema.SchemaType.OBJECT)
                .addProperty("detail", OASFactory.createSchema().addType(Schema.SchemaType.STRING));
        operation
                .getResponses()
                .setDefaultValue(OASFactory.createAPIResponse()
                        .description("What is wrong, and where")
                        .content(OASFactory.createContent()
                                .addMediaType(
                                        "application/json",
                                        OASFactory.createMediaType().schema(problem))));
        return operation;
    }

    @Override
    public void filterOpenAPI(OpenAPI api) {
        api.addSecurityRequirement(OASFactory.createSecurityRequirement().addScheme("token"));
    }
}
