"""Counting the layouts that fit some numbers and groups. It knows no grid."""
