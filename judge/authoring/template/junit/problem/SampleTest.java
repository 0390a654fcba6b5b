import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class SampleTest {
    @Test
    void holdsWhatWasAdded() {
        Jar jar = new Jar(10);
        jar.add(3);
        jar.add(4);
        assertEquals(7, jar.size());
    }
}
