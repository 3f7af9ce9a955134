package io.serac.write.imports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.serac.catalog.HiveTable;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.types.Types.NestedField;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class TestHiveColumnParser {
    @Test
    void testNestedTypes() {
        assertThat(column("struct<a:map<varchar(3),array<tinyint>>,`B`:decimal(9, 2),c:decimal>")
                        .type())
                .hasToString(
                        "struct<2: a: optional map<string, list<int>>, 3: B: optional decimal(9, 2), 4: c: optional decimal(10, 0)>");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"char(3)", "uniontype<int,string>", "array<int", "map<int>", "struct<a>", "decimal(39,0)", ""})
    void testTypesThatIcebergLacks(String type) {
        assertThatThrownBy(() -> column(type)).hasMessage("Iceberg has no type for Hive's column c " + type);
    }

    @Test
    void testPartitionValues() {
        assertThat(HiveColumnParser.partitionValue(column("decimal(4,2)"), "1.5"))
                .isEqualTo(new BigDecimal("1.50"));
        assertThat(HiveColumnParser.partitionValue(column("timestamp"), "1970-01-01 00:00:01.5"))
                .isEqualTo(1_500_000L);
        assertThat(HiveColumnParser.partitionValue(column("date"), "1969-12-31"))
                .isEqualTo(-1);
        assertThat(HiveColumnParser.partitionValue(column("int"), "__HIVE_DEFAULT_PARTITION__"))
                .isNull();
        for (String type : List.of("int", "boolean", "date", "timestamp", "decimal(2,0)")) {
            assertThatThrownBy(() -> HiveColumnParser.partitionValue(column(type), "100.5"))
                    .hasMessageContaining("is no value of the type");
        }
    }

    private static NestedField column(String type) {
        return HiveColumnParser.toSchema(List.of(new HiveTable.Field("c", type, Optional.empty())), FileFormat.ORC)
                .findField("c");
    }
}
