import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.api.Test;

class SecretTest {
    private final Jar jar = new Jar(5);

    @Test
    void canBeFilled() {
        jar.add(5);
        assertEquals(5, jar.size());
    }

    @Test
    void refusesTooMany() {
        jar.add(2);
        assertThrows(IllegalArgumentException.class, () -> jar.add(4));
        assertEquals(2, jar.size());
    }
}
