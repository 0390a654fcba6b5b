class Jar {
    private int size;

    Jar(int capacity) {}

    void add(int count) {
        size += count;
    }

    int size() {
        return size;
    }
}
