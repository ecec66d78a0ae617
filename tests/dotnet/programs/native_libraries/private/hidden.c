int whence(void)
{
    return 2;
}
