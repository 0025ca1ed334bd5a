"""The actions and menus: their declarations, and the Qt objects built from them."""
